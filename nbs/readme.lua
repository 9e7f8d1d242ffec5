-- The README stands one folder above the pages that it links to.
function Link(link)
  if FORMAT ~= "html" and link.target:match("^[%w_/]+%.ipynb") then
    link.target = "nbs/" .. link.target
  end
  return link
end

function Image(image)
  if FORMAT ~= "html" and image.src:match("^guides/") then
    image.src = "nbs/" .. image.src
  end
  return image
end
